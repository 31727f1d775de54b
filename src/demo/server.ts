import type { Clock, Milliseconds } from '../model/clock'
import type { ServerReply } from '../cpu/network/simulated-network'
import type { TransportRequest } from '../capture/network/transport'
import type { Random } from '../model/random'
import type { PushMessage } from '../cpu/stages/interrupt'
import { type Day, newTask, type Task } from './tasks'

const REFUSALS = {
  409: 'Someone else changed this task',
  422: 'That value is not allowed',
  500: 'The database is unavailable',
} as const

/** How the server is to treat one request, in place of its usual way. */
export interface Twist {
  refuse?: keyof typeof REFUSALS
  thinkTime?: Milliseconds
}

type Push = (message: PushMessage<Task>) => void
type Answer = Pick<ServerReply, 'status' | 'body'>

const NOT_FOUND: Answer = { status: 404, body: { error: 'There is no such task' } }

/** The board's backend. It applies a change on arrival, and echoes it by push with the request's correlation id. */
export class TaskServer {
  readonly twists = new Map<string, Twist>()

  constructor(
    private readonly tasks: Map<number, Task>,
    private readonly clock: Clock,
    private readonly random: Random,
    private readonly push: Push,
  ) {}

  serve(request: TransportRequest): ServerReply {
    const correlationId = request.headers['X-Correlation-ID']
    const usual = (request.method === 'GET' ? 14 : 30) * (0.6 + this.random() + this.random() ** 8 * 3)
    const { refuse, thinkTime = usual } = this.twists.get(correlationId) ?? {}
    if (refuse) return { status: refuse, body: { error: REFUSALS[refuse] }, thinkTime }
    return { ...this.route(request, correlationId), thinkTime }
  }

  /** A change that no instruction of this page caused. */
  changeElsewhere(id: number, change: Partial<Task>): void {
    this.change(id, change, undefined)
  }

  private route({ method, url, body }: TransportRequest, correlationId: string): Answer {
    const [path, query = ''] = url.split('?q=')
    const [, , collection, key, action] = path.split('/')
    const fields = Object(body) as Partial<Task>
    const id = Number(key)
    if (collection === 'board') return { body: [...this.tasks.values()] }
    if (collection === 'search') return { body: this.search(decodeURIComponent(query)) }
    if (collection === 'schedule') {
      if (action === 'rebuild') return { body: { day: key } }
      return this.change(Number(action), { day: key as Day }, correlationId)
    }
    if (key === undefined) {
      const task = newTask(Number(fields.id), String(fields.title))
      this.tasks.set(task.id, task)
      this.echo({ type: 'task.created', correlationId, data: task })
      return { status: 201, body: task }
    }
    const task = this.tasks.get(id)
    if (method === 'DELETE') {
      this.tasks.delete(id)
      if (task) this.echo({ type: 'task.archived', correlationId, data: task })
      return { status: 204 }
    }
    if (!task) return NOT_FOUND
    if (method === 'GET') return { body: task }
    const { title = task.title, points = task.points, column = task.column } = fields
    return this.change(id, { title, points, column: action === 'complete' ? 'done' : column }, correlationId)
  }

  private search(text: string): number[] {
    const matches = ({ title }: Task): boolean => title.toLowerCase().includes(text.toLowerCase())
    return [...this.tasks.values()].filter(matches).map(({ id }) => id)
  }

  private change(id: number, change: Partial<Task>, correlationId: string | undefined): Answer {
    const before = this.tasks.get(id)
    if (!before) return NOT_FOUND
    const task = { ...before, ...change, version: before.version + 1 }
    this.tasks.set(id, task)
    this.echo({ type: 'task.changed', correlationId, data: task })
    return { body: task }
  }

  /** The echo takes about as long as the response, so that either may come first. */
  private echo(message: PushMessage<Task>): void {
    this.clock.after(20 + 80 * this.random(), () => this.push(message))
  }
}
