# Build with `workshop site`, which adds the lessons and the slides.
site_name: Agent Workshop
strict: true
use_directory_urls: false

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: deep purple
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: deep purple

# A page that is opened from disk may not start a web worker, so search needs this shim.
plugins: [search, offline]
extra:
  polyfills: [vendor/iframe-worker.js]

extra_css: [assets/site.css]
extra_javascript: [vendor/mermaid.min.js]

markdown_extensions:
  - admonition
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:workshop.publish.pages.diagram_html
  - toc:
      permalink: true

validation:
  links:
    anchors: warn
    unrecognized_links: warn
  nav:
    omitted_files: warn

# Pages that show one file of code, such as tools.py.md.
not_in_nav: "*.*.md"

nav:
  - Home: index.md
  - Help: [install.md, troubleshooting.md, cheat-sheet.md, glossary.md, CHANGELOG.md]
  - Teaching: [instructors.md, classroom.md, hosting.md, slides/index.md]
  - Reference: [commands.md, models.md, practice-model.md, protocols.md, support-desk.md, tracing.md, system.md, authoring.md, testing.md, benchmarks/README.md]
