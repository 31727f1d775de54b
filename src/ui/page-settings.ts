export interface PageSettings {
  /** It is there to watch an app, and follows that app's latest tab. */
  watch: boolean
  demo: boolean
  file: string | undefined
  relay: string | undefined
  /** Under a dev server: the URLs that open a line in the editor, and that give the lines around one. */
  editor: string | undefined
  source: string | undefined
  /** Tells the watched app from others that have been served at its address. */
  project: string | undefined
}

/** Until it is given a name, a recording goes by its page's title, which here would only repeat the logo. */
export const isUnnamed = ({ name }: { name: string }): boolean => name === 'FrontCPU DevTools'

const meta = (name: string): string | undefined =>
  document.querySelector<HTMLMetaElement>(`meta[name="frontcpu-${name}"]`)?.content || undefined

export function readPageSettings(): PageSettings {
  const watch = meta('mode') === 'watch'
  const file = meta('file')
  const demo = !watch && !file && new URLSearchParams(location.search).get('demo') !== 'off'
  return {
    watch,
    file,
    relay: meta('relay'),
    demo,
    editor: meta('editor'),
    source: meta('source'),
    project: meta('project'),
  }
}
