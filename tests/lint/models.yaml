# What models.c takes from here.
- {name: fetch, effect: open, path: arg1, flags: arg2}
- {name: [spell, spell_again], effect: join}
- {name: is_safe, guard: {path: arg0, proves: [owner, not-symlink], when: nonzero}}
- name: write_report
  effect: none
- {name: visible, effect: none}
