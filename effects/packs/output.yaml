# Evidence that files which no commit holds can be made again; effects/files/work.cpp weighs it.
# A folder's name alone is never enough: `lib`, `bin` and `out` hold source and results as often.
lists:
  # A tool leaves one of these at the top of a folder that it owns.
  output_markers: >-
    CACHEDIR.TAG CMakeCache.txt .ninja_log meson-info pyvenv.cfg conda-meta .rustc_info.json maven-status
    project.assets.json modules.txt autoload.php Manifest.lock .buildinfo lcov.info bdist.* .last_build_id
  # FOLDER@MANIFEST: the tool with that manifest writes to the folder beside it. At the top of a
  # repository, an ignored `dist` has no other use.
  output_beside: >-
    dist@.git dist@package.json dist@pyproject.toml dist@setup.py dist@.goreleaser.y*ml coverage@package.json
    coverage@Gemfile target@Cargo.toml target@pom.xml target@build.sbt target@dbt_project.yml
    build@build.gradle* build@settings.gradle* build@pubspec.yaml build@pyproject.toml build@setup.py
    _build@mix.exs _build@dune-project _build@conf.py .build@Package.swift bin@*.[cf]sproj obj@*.[cf]sproj
    site@mkdocs.y*ml _site@_config.y*ml _site@package.json vendor@composer.json Pods@Podfile
    staticfiles@manage.py .output@package.json storybook-static@package.json test-results@package.json
    playwright-report@package.json TestResults@*.sln TestResults@*.[cf]sproj
  # Only tools give a folder one of these names.
  tool_folders: .cache .docusaurus .dart_tool .terraform .ipynb_checkpoints DerivedData cmake-build-*
  # With one of these beside it, an ignored output folder may also hold `built_files`.
  manifests: package.json tsconfig.json [Mm]akefile CMakeLists.txt go.mod meson.build
  built_files: >-
    *.js *.mjs *.cjs *.d.ts *.d.[cm]ts *.css *.html *.json *.wasm *.svg *.png *.ico *.jp*g *.webp *.gif
    *.woff* *.ttf *.webmanifest *.xml *.cmake *.make *.obj *.tar.gz robots.txt *.LICENSE.txt [A-Z][A-Z][A-Z]*
  # Made by a compiler or a run, wherever they lie.
  artefacts: >-
    *.log *.tmp *.pid *.prof *.exe *.dll *.pdb *.a *.so *.so.[0-9]* *.dylib *.whl *.[jw]ar a.out
    *.js.map *.css.map *.tfplan tfplan compile_commands.json coverage.*
  # The same, but only when git ignores them.
  ignored_artefacts: "*.obj *.out *.test *.d *.map *.bin *.elf *.hex *.cache"
  # Took hours to compute, or a person made them. No build's output is taken to include these.
  results: >-
    *.pt *.pth *.ckpt *.safetensors *.gguf *.onnx *.h5 *.hdf5 *.keras *.pkl *.joblib *.np[yz] *.parquet *.[ct]sv
    *.jsonl *.ipynb *.doc* *.xls* *.ppt* *.od[tsp] *.psd *.blend *.fig *.mov *.dump *.bak [a-z]*.md notes*
