// A classic script: no modules, no promises.
var forecast = document.getElementById('forecast')
var request

function show(city) {
  if (request) request.abort()
  request = new XMLHttpRequest()
  request.open('GET', '/api/forecast?city=' + city)
  request.onload = function () {
    forecast.innerHTML = JSON.parse(request.responseText).html
  }
  request.send()
}

document.querySelectorAll('[data-city]').forEach(function (button) {
  button.onclick = function () {
    show(button.dataset.city)
  }
})
