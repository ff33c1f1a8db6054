# Calls of the guard's own browser tools. An example is a tool and its arguments.
rules:
  - id: browser.address
    class: forbidden
    reason: The browser opens only http and https addresses with an ASCII host and no user name.
    safer: Serve the page over HTTP, and give a plain address.
    match: ['browse_read {"url": "file:///etc/hostname"}', 'browse_do {"origins": ["*"]}']
    not_match: ['browse_read {"url": "http://127.0.0.1:3000/"}']
  - id: browser.origin
    class: risky
    reason: The browser would act on an origin that you have not listed.
    safer: The user can list origins under `browser.origins` in their configuration.
    match: ['browse_do {"url": "https://unlisted.invalid/"}', 'site_run {"origins": ["https://unlisted.invalid"]}']
    not_match: ['site_recall {"url": "https://unlisted.invalid/"}']
  - id: browser.space
    class: risky
    reason: The browser would go on in a tab that an earlier task opened, on that task's origins.
    safer: Name the origins in `origins`.
    match: ['browse_do {"space": 1, "allow_irreversible": true}']
    not_match: ['browse_do {"space": 1, "origins": ["https://unlisted.invalid"]}']
  - id: browser.irreversible
    tags: elsewhere
    class: risky
    reason: The browser could pay, order, send or delete.
    safer: Let the task stop at such a step, then confirm that one.
    match: ['browse_do {"allow_irreversible": true}', 'browse_do {"confirm": "click button"}']
    not_match: ['browse_do {"allow_irreversible": false}']
  - id: browser.attach
    class: risky
    reason: The task would run in your own Chrome, with your logins.
    safer: Use a named profile.
    match: ['browse_read {"attach": true}']
    not_match: ['browse_read {"profile": "work"}']
  - id: browser.upload
    class: risky
    reason: The browser could upload a local file.
    safer: Ask the user before anything leaves the machine.
    match: ['browse_do {"values": {"file": "/home/dev/project/README.md"}}']
    not_match: ['browse_do {"values": {"page": "/pricing"}}']
  - id: browser.download
    class: risky
    reason: The site would choose the name of a file in a hidden folder, where programs keep their settings.
    safer: Download into an ordinary folder of the project.
    match: ['browse_act {"downloads": "/home/dev/project/.vscode"}']
    not_match: ['browse_act {"downloads": "/home/dev/project/reports"}']
  - id: browser.page-tool
    class: risky
    reason: This runs imported code in a page, with that page's logins.
    safer: Use browse_do or browse_read.
    match: ['site_run {"page_tool": "extract"}']
    not_match: ['site_run {"flow": "checkout"}']
  - id: browser.forget
    class: risky
    reason: This deletes from site memory.
    safer: Learning under the same name replaces a note or a flow.
    match: ['site_forget {"site": "shop"}']
    not_match: ['site_learn {"site": "shop", "note": "Filters are on the left."}']
  - id: browser.learn
    class: risky
    reason: This saves a note or a flow that later sessions will use, for a site that you have not listed.
    safer: The user can list origins under `browser.origins` in their configuration.
    match: ['site_learn {"site": "unlisted.invalid", "note": "Filters are on the left."}']
    not_match: ['site_recall {"url": "https://unlisted.invalid/"}']
