import { useRouter } from 'vue-router'

/** The routes that need no parameter, in the order they were declared. */
export function usePanelNames(): string[] {
  return useRouter().options.routes.flatMap(({ name, path }) =>
    name && !path.includes(':') ? String(name) : [],
  )
}
