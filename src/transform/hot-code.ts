// Even one store for each call or assignment slows a tight loop by half. So what a module repeats, and shows to be
// mere computing, keeps no mark.
import { groupBy } from '../model/collections'
import { SiteFlag } from '../model/sites'
import type { FunctionSites, Step } from './function-sites'

type FunctionsByName = Map<string | undefined, FunctionSites[]>

/** Takes the marks off a module's loops, and off the functions that only compute and that a loop may call. */
export function unmarkHotCode(functions: readonly FunctionSites[]): void {
  const computing = computingFunctions(functions)
  // The loop that calls a class's methods is often in another module.
  const hot = new Set(
    functions.flatMap(({ name, isClassMethod, steps }) =>
      isClassMethod && computing.has(name) ? steps : steps.filter((step) => step.repeats || step.recurses),
    ),
  )
  for (const { callee, mark, mayBeUnmarked } of hot) {
    const called = computing.get(callee)
    for (const { steps } of called ?? []) for (const step of steps) hot.add(step)
    if (!mark || !(called || mayBeUnmarked)) continue
    mark.site.flags |= SiteFlag.Unmarked
    mark.edit.before = mark.edit.after = ''
  }
}

/** They never wait, assign nothing that looks like state, and call only their own kind. A method goes by its name. */
function computingFunctions(functions: readonly FunctionSites[]): FunctionsByName {
  const named = functions.filter(({ name }) => name)
  const candidates = groupBy(named, ({ name }) => name)
  const computing: FunctionsByName = new Map()
  const isPlain = ({ callee, mark, mayBeUnmarked, recurses }: Step): boolean =>
    !mark || mayBeUnmarked || recurses || computing.has(callee)
  let count: number
  do {
    count = computing.size
    for (const [name, all] of candidates)
      if (all.every(({ waits, steps }) => !waits && steps.every(isPlain))) computing.set(name, all)
  } while (computing.size > count)
  return computing
}
