import type { Milliseconds } from '../model/clock'
import type { InstructionDefinition, InstructionMeta, RequestConfig } from '../cpu/definition'
import type { Board } from './board'
import { type Column, type Day, newTask, type Task } from './tasks'

export interface Payloads {
  'board.load': object
  'task.create': { id: number; title: string }
  'task.update': { id: number; title?: string; points?: number }
  'task.move': { id: number; column: Column }
  'task.complete': { id: number }
  'task.archive': { id: number }
  'task.refresh': { id: number }
  'task.search': { text: string; show?: boolean }
  'task.sync': { id: number; task: Task }
  'schedule.update': { id: number; day: Day }
  'schedule.rebuild': { day: Day }
}
export type DemoType = keyof Payloads
export type DemoIsa = { [Type in DemoType]: InstructionDefinition<Payloads[Type]> }

type OnTask = { id: number }

const taskResource = ({ id }: OnTask): string => `task:${id}`
const taskUrl =
  (suffix = '') =>
  ({ id }: OnTask): string =>
    `/api/tasks/${id}${suffix}`

export function createIsa(board: Board, timeout: Milliseconds): DemoIsa {
  /** A change to one task that shows at once, and that the server's copy of the task confirms. */
  function edit<Payload extends OnTask>(
    meta: InstructionMeta<Payload>,
    request: RequestConfig<Payload>,
    change: (task: Task | undefined, payload: Payload) => Task | undefined,
  ): InstructionDefinition<Payload, Task | undefined, { id: number; task: Task | undefined }> {
    return {
      meta: { resourceIdentifier: (payload) => [taskResource(payload)], priority: 5, timeout, ...meta },
      request,
      optimistic: {
        enabled: true,
        apply(payload) {
          const task = board.get(payload.id)
          board.set(payload.id, change(task, payload))
          return { id: payload.id, task }
        },
        rollback: ({ id, task }) => board.set(id, task),
        read: ({ id }) => board.get(id) ?? null,
      },
      commit: (task, { id }) => board.commit(id, task),
    }
  }
  const changesTheList = (payload: OnTask): string[] => [taskResource(payload), 'board']

  return {
    'board.load': {
      meta: {
        description: 'Load every task',
        resourceIdentifier: () => [{ id: 'board', mode: 'read' }],
        priority: 2,
        timeout,
      },
      request: { method: 'GET', url: '/api/board' },
      commit(tasks: Task[]) {
        // It holds no task's lock, so it leaves alone those that are being changed.
        for (const task of tasks) if (!board.isPending(task.id)) board.refresh(task)
      },
    },
    'task.create': edit<Payloads['task.create']>(
      { description: 'Add a task', resourceIdentifier: changesTheList },
      { method: 'POST', url: '/api/tasks' },
      (_, { id, title }) => newTask(id, title),
    ),
    'task.update': edit<Payloads['task.update']>(
      { description: "Change a task's title or estimate" },
      { method: 'PUT', url: taskUrl() },
      (task, { title, points }) =>
        task && { ...task, title: title ?? task.title, points: points ?? task.points },
    ),
    'task.move': edit<Payloads['task.move']>(
      { description: 'Move a task to another column' },
      { method: 'PUT', url: taskUrl('/column') },
      (task, { column }) => task && { ...task, column },
    ),
    'task.complete': edit(
      { description: 'Mark a task as done', priority: 7 },
      { method: 'POST', url: taskUrl('/complete') },
      (task) => task && { ...task, column: 'done' },
    ),
    'task.archive': edit(
      { description: 'Take a task off the board', resourceIdentifier: changesTheList },
      { method: 'DELETE', url: taskUrl() },
      () => undefined,
    ),
    'schedule.update': edit<Payloads['schedule.update']>(
      {
        description: 'Plan a task for a day',
        resourceIdentifier: (payload) => [taskResource(payload), `schedule:${payload.day}`],
      },
      { method: 'PUT', url: ({ id, day }) => `/api/schedule/${day}/${id}` },
      (task, { day }) => task && { ...task, day },
    ),
    'schedule.rebuild': {
      meta: {
        description: "Work out a day's plan again",
        resourceIdentifier: ({ day }) => [`schedule:${day}`],
        priority: 1,
        timeout,
      },
      request: { method: 'POST', url: ({ day }) => `/api/schedule/${day}/rebuild` },
    },
    'task.refresh': {
      meta: {
        description: 'Load one task',
        resourceIdentifier: (payload) => [{ id: taskResource(payload), mode: 'read' }],
        priority: 3,
        timeout,
      },
      request: { method: 'GET', url: taskUrl() },
      // It trusts the lock and does not compare versions: the bug that the `race` scenario exposes.
      commit: (task: Task) => board.commit(task.id, task),
    },
    'task.search': {
      meta: {
        description: 'Search as the user types',
        resourceIdentifier: ({ show }) => [show ? 'search:box' : 'search'],
        schedulingStrategy: 'latest',
        priority: 8,
        timeout,
      },
      request: { method: 'GET', url: ({ text }) => `/api/search?q=${encodeURIComponent(text)}` },
      commit: (ids: number[], { text, show }) => show && board.showSearch({ text, ids }),
    },
    'task.sync': {
      meta: {
        description: 'Take a change that the server pushed',
        resourceIdentifier: (payload) => [taskResource(payload)],
        priority: 4,
      },
      execute: ({ task }) => task,
      commit: (task: Task) => board.refresh(task),
    },
  }
}
