import type { Source } from '../capture/source'
import { dom } from './dom'
import { interactions } from './interactions'
import { piniaColada } from './pinia-colada'
import { pinia } from './pinia/source'
import { react } from './react'
import { tanstackQuery } from './tanstack-query'
import { UNWATCHED } from './unwatched'
import { vue } from './vue'

/** What the plugin attaches by itself. */
export const SOURCES: readonly Source[] = [
  interactions,
  dom,
  vue,
  pinia,
  piniaColada,
  react,
  tanstackQuery,
  ...UNWATCHED,
]
