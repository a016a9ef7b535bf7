{% load static %}self.kept = {{ kept|safe }};
importScripts("{% static 'casual/worker.js' %}");
