import type { Source } from '../capture/source'

const LIBRARIES = {
  redux: ['redux', '@reduxjs/toolkit'],
  zustand: ['zustand'],
  mobx: ['mobx'],
  jotai: ['jotai'],
  valtio: ['valtio'],
  swr: ['swr'],
  apollo: ['@apollo/client'],
  svelte: ['svelte'],
  solid: ['solid-js'],
}

/** State that no source sees. Naming it keeps an app that uses one of these from a false all-clear. */
export const UNWATCHED: Source[] = Object.entries(LIBRARIES).map(([name, packages]) => ({
  name,
  library: { packages, majors: [] },
}))
