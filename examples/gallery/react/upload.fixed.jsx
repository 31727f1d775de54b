import { useReducer } from 'react'
import { api } from '../api.js'

function reducer(state, action) {
  if (action.type === 'started') return { isUploading: true, message: '' }
  if (action.type === 'finished') return { isUploading: false, message: 'Uploaded' }
  return { isUploading: false, message: action.message }
}

export default function Upload() {
  const [{ isUploading, message }, dispatch] = useReducer(reducer, { isUploading: false, message: '' })

  function upload(megabytes) {
    dispatch({ type: 'started' })
    api('/uploads', { method: 'POST', body: { megabytes } }).then(
      () => dispatch({ type: 'finished' }),
      (error) => dispatch({ type: 'failed', message: error.message }),
    )
  }

  return (
    <fieldset disabled={isUploading}>
      <button onClick={() => upload(2)}>Upload a photo</button>
      <button onClick={() => upload(900)}>Upload a film</button>
      <p>{message}</p>
      <p>{isUploading ? 'Uploading…' : 'Ready'}</p>
    </fieldset>
  )
}
