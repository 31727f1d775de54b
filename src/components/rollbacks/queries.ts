import { term } from '../../ui/locations'

export function rolledBack({ type, reason }: { type?: string; reason?: string } = {}): string {
  return [
    'rolledback:true',
    type === undefined ? [] : term('type', type),
    reason ? term('reason', reason) : [],
  ]
    .flat()
    .join(' ')
}

export const APPLIED = 'optimistic:true'
