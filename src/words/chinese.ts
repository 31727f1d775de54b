import type { Messages } from './messages'

// A module of its own, so that all the Chinese messages load as one chunk and only when chosen.
export const files = import.meta.glob<Messages>('./zh-CN/dashboard/*.ts', {
  eager: true,
  import: 'default',
})
