<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'

/** Opens an instruction beside the panel. It reads as its slot, else its type, else its id. */
defineProps<{ id: string; type?: string }>()
defineOptions({ inheritAttrs: false })
const route = useRoute()
</script>

<template>
  <RouterLink v-slot="{ href, navigate }" :to="{ query: { ...route.query, instruction: id } }" custom>
    <a :href="href" :title="id" v-bind="$attrs" @click="navigate">
      <slot>{{ type || id }}</slot>
    </a>
  </RouterLink>
</template>
