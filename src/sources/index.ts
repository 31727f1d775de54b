import type { Source } from '../capture/source'
import { dom } from './dom'
import { interactions } from './interactions'
import { piniaColada } from './pinia-colada'
import { pinia } from './pinia/source'
import { react } from './react'
import { redux } from './redux'
import { screen } from './screen'
import { svelte } from './svelte'
import { tanstackQuery } from './tanstack-query'
import { vue } from './vue'

export const SOURCES: readonly Source[] = [
  interactions,
  screen,
  dom,
  vue,
  pinia,
  piniaColada,
  react,
  tanstackQuery,
  redux,
  svelte,
]
