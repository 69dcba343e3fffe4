target_sources(apnscope PRIVATE
    fetch_command.cpp
    model_options.cpp
    train_command.cpp
)
