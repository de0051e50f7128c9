site_name: Query tuning
site_url: https://example.com/ # your own; instant navigation does nothing without it
theme:
  name: material
  font: false # it would come from a CDN
  features:
    - navigation.instant
markdown_extensions:
  - pymdownx.superfences:
      # Without this, the highlighter drops a language that it does not know.
      custom_fences:
        - name: explain
          class: explain
          format: !!python/name:pymdownx.superfences.fence_code_format
extra_javascript:
  - planscope/planscope.js
