import { type Component, defineAsyncComponent, h } from 'vue'
import { createRouter, createWebHashHistory, type Router, type RouteRecordRaw } from 'vue-router'
import PanelPending from './views/shell/PanelPending.vue'

/**
 * The route changes at once, and its view loads in place. A route that waited for its code would be cancelled by any
 * write to the URL in the meantime, and the click on its tab would be lost.
 */
function lazily(loader: () => Promise<Component>): Component {
  const view = defineAsyncComponent({
    loader,
    delay: 0,
    loadingComponent: PanelPending,
    errorComponent: PanelPending,
  })
  return { render: () => h(view) }
}

/** Each is titled by the message `common.nav.<name>`. */
export const routes: RouteRecordRaw[] = [
  { path: '/', name: 'overview', component: lazily(() => import('./views/OverviewView.vue')) },
  { path: '/stories', name: 'stories', component: lazily(() => import('./views/StoriesView.vue')) },
  { path: '/state', name: 'state', component: lazily(() => import('./views/StateView.vue')) },
  { path: '/timeline', name: 'timeline', component: lazily(() => import('./views/TimelineView.vue')) },
  {
    path: '/performance',
    name: 'performance',
    component: lazily(() => import('./views/PerformanceView.vue')),
  },
  { path: '/conflicts', name: 'conflicts', component: lazily(() => import('./views/ConflictsView.vue')) },
  { path: '/rollbacks', name: 'rollbacks', component: lazily(() => import('./views/RollbacksView.vue')) },
  { path: '/network', name: 'network', component: lazily(() => import('./views/NetworkView.vue')) },
  { path: '/findings', name: 'findings', component: lazily(() => import('./views/FindingsView.vue')) },
  { path: '/query', name: 'query', component: lazily(() => import('./views/QueryView.vue')) },
  { path: '/what-if', name: 'what-if', component: lazily(() => import('./views/WhatIfView.vue')) },
  { path: '/compare', name: 'compare', component: lazily(() => import('./views/CompareView.vue')) },
  { path: '/recordings', name: 'recordings', component: lazily(() => import('./views/RecordingsView.vue')) },
  {
    path: '/instruction/:id',
    name: 'instruction',
    component: lazily(() => import('./views/InstructionView.vue')),
    props: true,
  },
]

export function createDashboardRouter(): Router {
  const unknown = { path: '/:rest(.*)', redirect: { path: '/' } }
  return createRouter({ history: createWebHashHistory(), routes: [...routes, unknown] })
}
