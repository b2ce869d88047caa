-- Where the test's servers are.
return {
  plain = "http://localhost:" .. os.getenv "PLAIN",
  secure = "https://localhost:" .. os.getenv "SECURE",
  wrongName = "https://127.0.0.1:" .. os.getenv "SECURE",
  other = "https://localhost:" .. os.getenv "OTHER",
  expired = "https://localhost:" .. os.getenv "EXPIRED",
  scripted = os.getenv "SCRIPTED",
  closed = "http://127.0.0.1:" .. os.getenv "CLOSED",
}
