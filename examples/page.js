import './style.css'

/** Adds a button, and shows how its action ended. */
export function addButton(label, action) {
  const output = document.querySelector('output')
  const button = document.createElement('button')
  button.textContent = label
  button.addEventListener('click', async () => {
    output.value = `${label}: working…`
    try {
      await action()
      output.value = `${label}: done`
    } catch (error) {
      output.value = `${label}: ${error.message}`
    }
  })
  output.before(button)
}

export function showTasks(tasks) {
  const items = [...tasks].map(({ title, done }) => {
    const item = document.createElement('li')
    item.textContent = done ? `${title} ✓` : title
    return item
  })
  document.querySelector('ul').replaceChildren(...items)
}
