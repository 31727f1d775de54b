import { enableAutoUnmount, flushPromises, mount } from '@vue/test-utils'
import { createPinia } from 'pinia'
import { afterEach } from 'vitest'
import { createMemoryHistory, createRouter } from 'vue-router'
import { i18n } from '../../src/ui/i18n'
import { routes } from '../../src/router'
import { loggerKey } from '../../src/stores/logger'

enableAutoUnmount(afterEach)

/** Mounts a component with the dashboard's messages, routes and stores. Stores need a `client`. */
export async function mountInDashboard(component, { client = undefined, at = '/', ...options } = {}) {
  const router = createRouter({
    history: createMemoryHistory(),
    routes: routes.map((route) => ({ ...route, component: { render: () => null } })),
  })
  await router.push(at)
  const wrapper = mount(component, {
    attachTo: document.body,
    ...options,
    global: { plugins: [createPinia(), router, i18n], provide: { [loggerKey]: client } },
  })
  await flushPromises()
  return { wrapper, router }
}
