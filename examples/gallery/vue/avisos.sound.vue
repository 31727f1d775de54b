<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const aviso = ref('')
const guardados = ref(new Set())
let plazo

async function guardar(nombre) {
  try {
    await api(`/drafts/${nombre}`, { method: 'PUT', body: { nombre } })
    guardados.value.add(nombre)
    aviso.value = `${nombre} quedó a salvo`
  } catch {
    aviso.value = `${nombre} no se pudo guardar`
  }
  clearTimeout(plazo)
  plazo = setTimeout(() => (aviso.value = ''), 800)
}
</script>

<template>
  <div lang="es">
    <button v-for="nombre in ['Alpha', 'Beta']" :key="nombre" @click="guardar(nombre)">
      Guardar {{ nombre }}
    </button>
    <p>{{ aviso || 'Sin avisos' }}</p>
    <p>Guardados: {{ guardados.size }}</p>
  </div>
</template>
