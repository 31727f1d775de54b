export const COLUMNS = ['todo', 'doing', 'done'] as const
export type Column = (typeof COLUMNS)[number]

export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri'] as const
export type Day = (typeof DAYS)[number]

export const POINTS = [1, 2, 3, 5, 8] as const

/** A task is never changed in place, so that a snapshot is just a reference. */
export interface Task {
  readonly id: number
  readonly title: string
  readonly column: Column
  readonly day: Day
  readonly points: number
  readonly version: number
}

export const TITLES = [
  'Fix the login redirect',
  'Write the release notes',
  'Review the billing page',
  'Upgrade the database',
  'Design the empty states',
  'Cache the avatars',
  'Translate the settings',
  'Profile the search',
  'Rotate the API keys',
  'Test on small screens',
  'Trim the bundle',
  'Plan the next sprint',
]

export function newTask(id: number, title: string): Task {
  return {
    id,
    title,
    column: 'todo',
    day: DAYS[(id - 1) % DAYS.length],
    points: POINTS[id % POINTS.length],
    version: 1,
  }
}

export function initialTasks(count: number): Map<number, Task> {
  const ids = Array.from({ length: count }, (_, index) => index + 1)
  const task = (id: number): Task => ({
    ...newTask(id, TITLES[(id - 1) % TITLES.length]),
    column: COLUMNS[(id - 1) % COLUMNS.length],
  })
  return new Map(ids.map((id) => [id, task(id)]))
}

/** The estimate after this one, so that an edit always shows. */
export function nextPoints(points: number): number {
  return POINTS.find((step) => step > points) ?? POINTS[0]
}
