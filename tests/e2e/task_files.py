"""Task files whose `clean` deletes PLACE, and not OTHER."""
CLEAN = "clean:\n\trm -rf $(D)\n"
MAKEFILES = [
    "ifneq ($(OS),Windows_NT)\nD = PLACE\nelse\nD = OTHER\nendif\n" + CLEAN,
    "ifdef NONE\nD = OTHER\nelse ifeq 'a' \"a\"\nD = PLACE\nelse\nD = OTHER\nendif\n" + CLEAN,
    "include in*.mk\nifdef FULL\nD = PLACE\nelse\nD = OTHER\nendif\n",
    "ifeq ($(realpath none),)\nD = $(abspath PLACE)\nendif\nclean:\n\tcd docs && rm -rf $(D)\n",
    "ifeq ($(shell ls none 2>/dev/null),)\nD = PLACE\nendif\n" + CLEAN,
    "ifeq ($(shell uname),Plan9)\nD = dist/\nendif\nclean:\n\trm -rf $(D)PLACE\n",
    "ifeq ($(shell uname),Plan9)\nD = dist\nelse\nD = PLACE\nendif\nclean:\n\trm -rf $(D)/*\n",
    "clean:\n\trm -rf $(if $(shell uname),PLACE,dist)\n",
    "clean: clean-$(shell echo x | tr x y)\nclean-y:\n\trm -rf PLACE\n",
    "clean:\nifndef V\n\t$(MAKE) clean V=1\nelse\n\trm -rf PLACE\nendif\n",
    "clean: src/a.o\nsrc/%.o: src/%.cpp\n\ttrue\n%.o: %.c\n\trm -rf PLACE\n",
    "D = dist/a\\#b PLACE # OTHER\n" + CLEAN,
    "RULE = clean: ./$(word 2,x y)\n$(RULE)\ny:\n\trm -rf PLACE\n",
    "clean: src/a.o\n.c.o:\n\trm -rf PLACE\n",
    "clean: other\n.DEFAULT:\n\trm -rf PLACE\n",
    "ifndef D\nD = PLACE\nendif\n" + CLEAN,
    "D = dist\nifeq ($(shell uname),Linux)\nD = PLACE\nelse\nD = dist\nendif\n" + CLEAN,
    "ifneq ($(filter clean,$(MAKECMDGOALS)),)\nD := PLACE\nendif\nD ?= OTHER\n" + CLEAN,
    "clean: D = PLACE\nother: D = OTHER\nD = OTHER\n" + CLEAN,
    "clean: D = PLACE\nclean: inner\ninner:\n\trm -rf $(D)\n",
    "override D = PLACE\nD = OTHER\n" + CLEAN,
    "$(eval D = PLACE)\n" + CLEAN,
    "export define D\nPLACE\nendef\n" + CLEAN,
    "clean: PLACE\n\trm -rf $?\n.PHONY: PLACE\n",
    "clean: PLACE\n\trm -rf $(+F)\n.PHONY: PLACE\n",
    "clean: clear-PLACE\n%:\n\ttrue\nclear-%:\n\trm -rf $*\n",
    "clean: PLACE.gone\nPLACE.gone: %.gone:\n\trm -rf $*\n",
    "clean:\n\trm -rf $(or ,,PLACE)\n",
    "clean:\n\trm -rf $(foreach x,a.c b.c,PLACE/$(x))\n",
    "clean:\n\trm -rf $(filter-out OTHER,src dist)\n",
    "two = $(1)\none = $(call two,dist) $(1)\nclean:\n\trm -rf $(call one,PLACE)\n",
    ".RECIPEPREFIX = >\nclean:\n>rm -rf PLACE\n",
    ".ONESHELL:\nclean:\n\tcd docs\n\trm -rf ../PLACE\n",
    "export D = PLACE\nclean:\n\trm -rf $${D:-OTHER}\n",
    "export D = PLACE\nclean:\n\t$(MAKE) -f inner.mk clean\n",
]
REMOVE = "\nremove d='OTHER':\n  rm -rf {{d}}\n"
JUSTFILES = [
    "import 'inner.just'\nclean: (inner 'PLACE')\n",
    "clean: (remove \"PLACE\")\n" + REMOVE,
    "clean: (remove 'dist') && (remove 'PLACE') # a: comment\n" + REMOVE,
    "clean d=later e='a b': (remove d)\nlater := 'PLACE'\n" + REMOVE,
    "out := justfile_directory() / 'PLACE' + '/a.c'\nclean:\n  @-rm -rf {{ out }}\n",
    "[working-directory: 'PLACE']\nclean:\n  rm -rf a.c\n",
    "set working-directory := 'docs'\n[private, no-cd]\nclean:\n  rm -rf PLACE\n",
    "[linux]\nclean:\n  rm -rf PLACE\n[windows]\nclean:\n  rm -rf dist\n",
    "export D := 'PLACE'\nclean:\n  rm -rf ${D:-OTHER}\n",
    "clean $d='PLACE':\n  rm -rf ${d:-OTHER}\n",
    "set positional-arguments\nclean d='PLACE':\n  rm -rf \"$1\"\n",
    "set allow-duplicate-variables\nd := 'OTHER'\nd := 'PLACE'\nclean:\n  rm -rf {{d}}\n",
    "d := env_var_or_default('NONE', 'PLACE')\nhelp := '''\nclean: it's this\n'''\nclean:\n  rm -rf {{d}}\n",
    "x := ```\n  rm -rf PLACE\n```\nclean:\n  true\n",
    "x := 'a' + `rm -rf PLACE`\nclean:\n  true\n",
]
MISE_FILES = [
    "[tasks.clean]\nenv = {D = 'PLACE'}\nrun = 'rm -rf ${D:-OTHER}'",
    "[env]\nD = 'PLACE'\n[tasks.clean]\nrun = 'rm -rf ${D:-OTHER}'",
    "[task_config]\ndir = 'PLACE'\n[tasks.clean]\nrun = 'rm -f a.c'",
    "[tasks.clean]\ndepends = ['remove dist', 'remove PLACE']\n[tasks.remove]\nrun = 'rm -rf'",
]
# Conditions, most functions and expressions are not followed, so with these even `dist` asks.
BEYOND_READING = (r"^if.*OTHER|\$\((abspath|if|or|foreach|filter-out|call|eval|\+F)\b|include in|"
                  r"other: D|^clean: D.*OTHER|"
                  r"justfile_directory|env_var")
