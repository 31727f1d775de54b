import { seededRandom } from '../../../src/model/random'
import { instruction } from '../../support/recording'

export const SEEDS = Array.from({ length: 100 }, (_, index) => index + 1)

export function dice(seed) {
  const random = seededRandom(seed)
  const between = (low, high) => low + (high - low) * random()
  return {
    between,
    whole: (low, high) => Math.floor(between(low, high + 1)),
    chance: (rate) => random() < rate,
  }
}

/** An instruction with only what every source must give: its resources are in `metadata` alone. */
export function bare(id, resource, start, ...steps) {
  const metadata = resource ? { resourceIds: [resource] } : undefined
  return instruction(id, 'task.update', [start, 'created', {}, { metadata }], ...steps)
}

export const inTimeOrder = (events) => events.toSorted((a, b) => a.timestamp - b.timestamp)
