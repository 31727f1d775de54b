import { readFileSync } from 'node:fs'
import { minifySync, parseSync, Visitor } from 'vite'

const PRIVATE_MEMBER = /\bprivate (?:readonly |async |get )*(\w+)/g

/** The property names that a script uses other than on `this`. They may be data, or another script's. */
function namesInOtherUse(code) {
  const names = new Set()
  const ofThis = new Set()
  new Visitor({
    VariableDeclarator({ id, init }) {
      if (init?.type === 'ThisExpression') for (const property of id.properties ?? []) ofThis.add(property)
    },
    Property: (node) => ofThis.has(node) || names.add(node.key.name),
    MemberExpression: ({ object, property }) => object.type === 'ThisExpression' || names.add(property.name),
    Literal: ({ value }) => names.add(value),
    TemplateElement: ({ value }) => names.add(value.cooked),
  }).visit(parseSync('script.js', code).program)
  return names
}

/** Shortens the names of members that are private in every class that has them, which a minifier cannot know. */
export const shortPrivateNames = {
  name: 'short-private-names',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      const files = chunk.moduleIds.filter((id) => id.endsWith('.ts'))
      const sources = files.map((file) => readFileSync(file, 'utf8'))
      const privateIn = (source) => Array.from(source.matchAll(PRIVATE_MEMBER), ([, name]) => name)
      const kept = namesInOtherUse(chunk.code)
      for (const source of sources) {
        const own = privateIn(source)
        for (const [, name] of source.matchAll(/\bthis\.(\w+)/g)) if (!own.includes(name)) kept.add(name)
      }
      const names = sources.flatMap(privateIn).filter((name) => !kept.has(name))
      const mangleProps = { include: new RegExp(`^(?:${names.join('|')})$`) }
      chunk.code = minifySync(chunk.fileName, chunk.code, { mangleProps }).code
    }
  },
}
