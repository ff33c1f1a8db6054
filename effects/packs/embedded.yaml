# Firmware. Building is routine; writing to a device or opening its console is not.
programs:
  - {command: pio|platformio run, options: -e|--environment= -d|--project-dir=dir -v -s -j=, does: builds}
  - {command: pio|platformio check, options: -e|--environment= --severity=, does: builds}
  - {command: pio|platformio device|pkg|lib|platform list, options: -e=}
  - {command: pio|platformio pkg install, class: unknown, options: -e= -l|--library=package, does: edits}
  - {command: idf.py build|size|size-components|reconfigure, options: -C=dir, does: builds}
  - {command: west build, options: -b|--board= -d|--build-dir=delete, operands: config, does: builds}
  - {command: west list|boards|status|topdir}
  - {command: esphome config|compile|version, options: -q -v, operands: config..., does: builds}
  - {command: arduino-cli compile, options: -b|--fqbn= -v --warnings=, operands: config, does: builds}
  - {command: arduino-cli board|core|lib list}
