import { noteSecret } from './page-secrets'

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(?:number|csc)/

/** Makes a known secret of whatever is in a password field, before the app's own handlers read it. */
export function watchPasswordFields(page: Window): void {
  /** Those that are or have been one: a "Show" button turns a password field into a text field. */
  const fields = new WeakSet<EventTarget>()
  const roots = new WeakSet<EventTarget>()

  function look(element: EventTarget | undefined): void {
    const field = element as HTMLInputElement | undefined
    if (field?.localName !== 'input') return
    const isSecret =
      fields.has(field) ||
      field.type === 'password' ||
      SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '') ||
      (field.type === 'text' && /pass(?:word|wd|phrase)|pwd/i.test(`${field.name} ${field.id}`))
    if (!isSecret) return
    fields.add(field)
    noteSecret(field.value, 'typed')
  }

  function onEvent(event: Event): void {
    const [target] = event.composedPath()
    if (event.type === 'input' || event.type === 'change') return look(target)
    // A field may be filled without an event, or shown as text before anything is typed in it.
    const root = (target as Node).getRootNode?.() as Document | ShadowRoot | undefined
    if (root) watch(root)
    if (event.type === 'submit') for (const field of (target as HTMLFormElement).elements ?? []) look(field)
    else look(target)
  }

  const shown = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes)
      if (oldValue === 'password') look((fields.add(target), target))
  })

  function watch(root: Document | ShadowRoot): void {
    if (roots.has(root)) return
    roots.add(root)
    shown.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true })
    // `change` and `submit` do not leave a shadow root, and the page cannot see into a closed one.
    const listener = root === page.document ? page : root
    for (const type of ['input', 'change', 'submit', 'focusin', 'pointerdown'])
      listener.addEventListener(type, onEvent, { capture: true, passive: true })
  }

  watch(page.document)
  const { prototype } = Element
  prototype.attachShadow = new Proxy(prototype.attachShadow, {
    apply(attach, host: Element, options: [ShadowRootInit]) {
      const root = attach.apply(host, options)
      if (root.mode === 'closed') watch(root)
      return root
    },
  })
}
