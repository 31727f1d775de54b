import type { Component } from 'vue'
import { createRouter, createWebHashHistory, type Router, type RouteRecordRaw } from 'vue-router'

const views = import.meta.glob<Component>(['./views/*View.vue', '!./views/CPUDebugView.vue'])

/** In the order of the navigation, which lists each under `common.nav.<name>`. */
const SCREENS = [
  ['/', 'overview', 'OverviewView'],
  ['/timeline', 'timeline', 'TimelineView'],
  ['/performance', 'performance', 'PerformanceView'],
  ['/conflicts', 'conflicts', 'ConflictsView'],
  ['/rollbacks', 'rollbacks', 'RollbacksView'],
  ['/network', 'network', 'NetworkView'],
  ['/findings', 'findings', 'FindingsView'],
  ['/query', 'query', 'QueryView'],
  ['/what-if', 'what-if', 'WhatIfView'],
  ['/compare', 'compare', 'CompareView'],
  ['/recordings', 'recordings', 'RecordingsView'],
  ['/instruction/:id', 'instruction', 'InstructionView'],
]

export const routes: RouteRecordRaw[] = SCREENS.flatMap(([path, name, file]) => {
  const component = views[`./views/${file}.vue`]
  return component !== undefined ? [{ path, name, component, props: true }] : []
})

export function createDashboardRouter(history = createWebHashHistory()): Router {
  return createRouter({ history, routes: [...routes, { path: '/:rest(.*)', redirect: { path: '/' } }] })
}
