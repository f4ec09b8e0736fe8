from langgames.cli import main

raise SystemExit(main())
