export default {
  nothing: '没有记录到任何内容，因此无从检查。',
  nothingSince: '自上次变更以来没有记录到任何内容，因此无从检查。',
  noCheck: '没有任何检查能在此录制上运行。',
  dropped: '有事件在存储之前丢失（共 {count} 个）。',
  damaged: '已存储的事件损坏，无法读取（共 {count} 个）。',
  pruned: '为腾出空间，最早的事件已被清理（共 {count} 个）。',
  unreadable: '文件有一部分无法读取。',
  unended: '缺少结尾：页面在最后的事件送达之前就停止了记录或已关闭。',
  behind: '页面仍然打开，但尚未发来最新的事件。它可能正忙，或在调试器中暂停。',
  noRoom: '开发服务器没有空间保存应用的最新事件。',
  undecided:
    '未定：{second} 修改了 {resource} 之后，{first} 迟到的工作又修改了它，录制无法说明这是否有害。要得出结论，请运行 npx frontcpu-devtools hunt 并附上页面地址。',
  unopened: '无法读取：文件已损坏，或来自更新的版本。',
}
