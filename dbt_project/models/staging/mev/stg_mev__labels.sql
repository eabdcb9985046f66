{{ labels() }}
