const ENGLISH = {
  open: 'Open FrontCPU DevTools',
  close: 'Close',
  newTab: 'Open in a tab',
  hide: 'Hide until the next reload',
  unknown: 'The count of findings is unknown',
  count: (count: number): string => `${count.toLocaleString('en')} ${count === 1 ? 'finding' : 'findings'}`,
}

const CHINESE: typeof ENGLISH = {
  open: '打开 FrontCPU DevTools',
  close: '关闭',
  newTab: '在新标签页中打开',
  hide: '隐藏，直到下次重新加载',
  unknown: '问题数量未知',
  count: (count) => `${count.toLocaleString('zh-CN')} 个问题`,
}

export const wordsFor = (language: string): typeof ENGLISH => (/^zh/i.test(language) ? CHINESE : ENGLISH)
