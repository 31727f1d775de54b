import { createRouter, createWebHashHistory, type Router, type RouteRecordRaw } from 'vue-router'

/** Each is titled by the message `common.nav.<name>`. */
export const routes: RouteRecordRaw[] = [
  { path: '/', name: 'overview', component: () => import('./views/OverviewView.vue') },
  { path: '/stories', name: 'stories', component: () => import('./views/StoriesView.vue') },
  { path: '/state', name: 'state', component: () => import('./views/StateView.vue') },
  { path: '/timeline', name: 'timeline', component: () => import('./views/TimelineView.vue') },
  { path: '/performance', name: 'performance', component: () => import('./views/PerformanceView.vue') },
  { path: '/conflicts', name: 'conflicts', component: () => import('./views/ConflictsView.vue') },
  { path: '/rollbacks', name: 'rollbacks', component: () => import('./views/RollbacksView.vue') },
  { path: '/network', name: 'network', component: () => import('./views/NetworkView.vue') },
  { path: '/findings', name: 'findings', component: () => import('./views/FindingsView.vue') },
  { path: '/query', name: 'query', component: () => import('./views/QueryView.vue') },
  { path: '/what-if', name: 'what-if', component: () => import('./views/WhatIfView.vue') },
  { path: '/compare', name: 'compare', component: () => import('./views/CompareView.vue') },
  { path: '/recordings', name: 'recordings', component: () => import('./views/RecordingsView.vue') },
  {
    path: '/instruction/:id',
    name: 'instruction',
    component: () => import('./views/InstructionView.vue'),
    props: true,
  },
]

export function createDashboardRouter(): Router {
  const unknown = { path: '/:rest(.*)', redirect: { path: '/' } }
  return createRouter({ history: createWebHashHistory(), routes: [...routes, unknown] })
}
