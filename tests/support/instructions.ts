export const START = Date.UTC(2026, 2, 14, 9, 30)

/** The events of `count` plain instructions, one every `every` ms. `shape(n)` may set the type, length and outcome. */
export function plainInstructions(count, { first = 0, every = 100, shape = () => ({}) } = {}) {
  return Array.from({ length: count }, (_, index) => first + index).flatMap((n) => {
    const { type = 'task.update', takes = 20, outcome = 'committed', resource } = shape(n)
    const metadata = resource === undefined ? undefined : { resourceIds: [resource] }
    const subject = { instructionId: `i${n}`, instructionType: type, correlationId: `c${n}`, metadata }
    const at = START + n * every
    return [
      { ...subject, eventType: 'instruction.created', timestamp: at, payload: {} },
      { ...subject, eventType: `instruction.${outcome}`, timestamp: at + takes, payload: {} },
    ]
  })
}
