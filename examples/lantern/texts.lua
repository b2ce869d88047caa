return {
  en = {
    name = "English", play = "New game", continue = "Continue", options = "Options", resume = "Resume", back = "Back",
    leave = "To the title", music = "Music", effects = "Sounds", fullscreen = "Full screen", jump = "Jump",
    prompt = "Press a key", paused = "Paused", won = "The beacon is lit!", result = "%d of %d fireflies in %.1f s",
    best = "Best: %d fireflies in %.1f s", hint = "Light the beacon in the east",
  },
  es = {
    name = "Español", play = "Nueva partida", continue = "Continuar", options = "Opciones", resume = "Seguir",
    back = "Volver", leave = "Al título", music = "Música", effects = "Sonidos", fullscreen = "Pantalla completa",
    jump = "Saltar", prompt = "Pulsa una tecla", paused = "En pausa", won = "¡El faro está encendido!",
    result = "%d de %d luciérnagas en %.1f s", best = "Récord: %d luciérnagas en %.1f s",
    hint = "Enciende el faro del este",
  },
}
