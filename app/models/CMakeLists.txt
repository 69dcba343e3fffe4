target_sources(apnscope PRIVATE
    fetch_command.cpp
    making_commands.cpp
    model_options.cpp
)
