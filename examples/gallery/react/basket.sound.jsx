import { useState } from 'react'
import { api } from '../api.js'

export default function Basket() {
  const [items, setItems] = useState([])

  async function add(name) {
    const item = await api('/basket', { method: 'POST', body: { name, id: crypto.randomUUID() } })
    setItems((earlier) => [...earlier, item])
  }

  return (
    <>
      <button onClick={() => add('Piano')}>Add a piano</button>
      <button onClick={() => add('Pen')}>Add a pen</button>
      <p>{items.length} in the basket</p>
      <ul>
        {items.map(({ id, name }) => (
          <li key={id}>{name}</li>
        ))}
      </ul>
    </>
  )
}
