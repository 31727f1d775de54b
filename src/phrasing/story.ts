import type { WriteLine } from '../analysis/story/refs'
import type { Story } from '../analysis/story/story'
import { formatCount, formatDuration, formatPercent, formatTime } from './figures'
import { lineName, rootLink, scriptName } from './roots'
import { code, figure, paragraph, sayIn, type Sentence } from './sentence'
import { nameOf, word } from './voice'

const say = sayIn('story')
/** A further kind of work is worth a sentence from this share of the time on. */
const NOTABLE_SHARE = 0.15

export function whereTimeWent({ start, end, open, spent, chained, slowest, slowToShow }: Story): Sentence {
  const length = end - start
  if (length === 0) return say('instant')
  const shares = spent
    .filter(({ time }, rank) => rank === 0 || time >= length * NOTABLE_SHARE)
    .map(({ spend, time }) =>
      say(`spent.${spend === 'network' && chained > 1 ? 'chain' : spend}`, {
        time: figure(formatDuration(time)),
        share: { text: formatPercent(time / length) },
        count: figure(formatCount(chained)),
      }),
    )
  const took = say(open ? 'soFar' : 'took', { time: figure(formatDuration(length)) })
  const isScriptNotable = spent.some(
    ({ spend, time }) => spend === 'script' && time >= length * NOTABLE_SHARE,
  )
  if (slowest && isScriptNotable) shares.push(say('slowest', { script: code(scriptName(slowest)) }))
  else if (slowToShow) {
    const { place, placeId, source } = slowToShow
    shares.push(
      say('slowToShow', {
        place: { text: source ? `${place} (${lineName(source)})` : place, place: placeId },
      }),
    )
  }
  return paragraph([took, ...shares])
}

export function whoWrote({ root, reply, instruction, time }: WriteLine): Sentence {
  const wrote = say(`state.${!root ? 'wroteUnknown' : reply ? 'wroteAfter' : 'wrote'}`, {
    time: figure(formatTime(time, 'ms')),
    root: root ? rootLink(root) : [],
    request: reply ? { text: reply.name, instruction: reply.id } : [],
  })
  if (!instruction || instruction.id === reply?.id) return wrote
  return paragraph([
    wrote,
    say('state.within', {
      kind: {
        text: (instruction.kind
          ? nameOf('kind', instruction.kind)
          : word('common.instruction')
        ).toLowerCase(),
      },
      instruction: { text: instruction.type, instruction: instruction.id },
    }),
  ])
}
