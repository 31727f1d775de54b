import type { ScreenLine } from '../../model/proof'

const MAX_LINES = 20
const LINES_ABOVE = 5
const CUT: ScreenLine = { text: '…' }

const bare = (line: string): string => line.trim().replace(/^- |:$/g, '')

/**
 * The same part of two ARIA snapshots, around their first difference. The differences that neither has, such as
 * writes and errors, follow it. `differences` are, for each snapshot, the lines that only it has.
 */
export function excerptsOf(snapshots: [string, string], differences: [string[], string[]]): ScreenLine[][] {
  // A line that is only a role, such as `img`, is shown only where nothing else differs.
  const hasWords = (line: string): boolean => /[":]/.test(bare(line))
  const isShown = differences.flat().some(hasWords) ? hasWords : Boolean
  const screens = snapshots.map((text) => text.split('\n').filter(isShown))
  const marked = screens.map((lines, side) => {
    const left = differences[side].filter(isShown)
    // A line may stand several times, and those before the two screens part are not the ones that differ.
    const parting = lines.findIndex((line, index) => line !== screens[1 - side][index])
    const shown = lines.map((line, index): ScreenLine => {
      const place = parting >= 0 && index >= parting ? left.indexOf(bare(line)) : -1
      if (place >= 0) left.splice(place, 1)
      return { text: line.replace('- ', '').replace(/:$/, ''), differs: place >= 0 }
    })
    return { shown, others: left }
  })
  const firsts = marked
    .map(({ shown }) => shown.findIndex(({ differs }) => differs))
    .filter((index) => index >= 0)
  const start = firsts.length > 0 ? Math.max(Math.min(...firsts) - LINES_ABOVE, 0) : 0
  return marked.map(({ shown, others }) => [
    ...(start > 0 ? [CUT] : []),
    ...shown.slice(start, start + MAX_LINES),
    ...(start + MAX_LINES < shown.length ? [CUT] : []),
    ...others.slice(0, MAX_LINES).map((text) => ({ text, differs: true })),
  ])
}
