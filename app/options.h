#pragma once

#include "app/command_line.h"
#include "app/commands.h"
#include "core/images/sample_depth.h"
#include "core/model_files/model_file.h"

#include <CLI/CLI.hpp>

// What the commands' options are made of. CLI11 is slow to compile, so few files include this.

namespace apn {

/// New arguments for a command, which becomes the chosen one, with them, if the command line names it.
template <typename Arguments>
Arguments& argumentsOf(CLI::App& command, Invocation& chosen, Platform platform = Platform::Console)
{
    const auto arguments = std::make_shared<Arguments>();
    command.callback([&chosen, arguments, platform] {
        chosen = {.platform = platform, .run = [arguments] { return run(*arguments); }};
    });
    return *arguments;
}

inline CLI::Option* addPath(CLI::App& app, const std::string& name, QString& path, const std::string& help)
{
    const auto store = [&path](const std::string& text) { path = QString::fromStdString(text); };
    return app.add_option_function<std::string>(name, store, help);
}

inline CLI::Option* addPaths(CLI::App& app, const std::string& name, QStringList& paths,
                             const std::string& help)
{
    const auto store = [&paths](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(paths), QString::fromStdString);
    };
    return app.add_option_function<std::vector<std::string>>(name, store, help)->type_name("");
}

/// CLI::Range would let "nan" through.
inline CLI::Validator fraction()
{
    const auto check = [](const std::string& text) {
        bool valid = false;
        const double value = QString::fromStdString(text).toDouble(&valid);
        return valid && value >= 0 && value <= 1 ? std::string()
                                                 : text + " is not a number from 0 to 1, such as 0.65";
    };
    return {check, ""};
}

inline void addModel(CLI::App& app, QString& model)
{
    model = defaultModelPath();
    addPath(app, "--model", model, "A model file to use instead of the built-in bird model")
        ->type_name("MODEL");
}

/// The ending is required, which also keeps a slip of the hand from overwriting a photograph. It may
/// be a choice, such as ".csv or .npz".
inline void addOutput(CLI::App& app, QString& path, const std::string& kind, const std::string& ending,
                      const std::string& help)
{
    const auto check = [ending](const std::string& text) {
        const bool right = std::ranges::any_of(
            QString::fromStdString(ending).split(QStringLiteral(" or ")), [&](const QString& one) {
                return QString::fromStdString(text).endsWith(one, Qt::CaseInsensitive);
            });
        return right ? std::string() : "give a file name that ends in " + ending;
    };
    addPath(app, "-o,--output", path, help)->required()->check(check)->type_name(kind);
}

inline void addSplit(CLI::App& app, std::string& split, const std::string& help)
{
    app.add_option("--split", split, help)
        ->check(CLI::IsMember({"test", "train", "all"}))
        ->option_text("test|train|all");
}

inline void addDevice(CLI::App& app, DeviceArguments& device)
{
    const auto check = [](const std::string& text) {
        return isDeviceRequest(text) ? std::string() : text + " is not auto, cpu, cuda or cuda:N";
    };
    app.add_option("--device", device.name,
                   "Where to run the network. The default, auto, uses a GPU if there is one")
        ->check(check)
        ->option_text("auto|cpu|cuda[:N]");
    app.add_option("--threads", device.threads, "CPU threads; one per core by default")
        ->check(CLI::Range(1, 1024))
        ->option_text("N");
    const auto choose = [&device](const std::string& text) {
        const NetworkPrecision exact = text == "auto" ? NetworkPrecision::Auto : NetworkPrecision::Float32;
        device.precision = text == "fast" ? NetworkPrecision::Fast : exact;
    };
    app.add_option_function<std::string>(
           "--precision", choose,
           "fast scores datasets with fewer bits on the CPU, and float32 keeps a GPU from half precision")
        ->check(CLI::IsMember({"auto", "float32", "fast"}))
        ->option_text("auto|float32|fast");
    app.add_option_function<int>(
           "--bit-depth", chooseSampleDepth,
           "How many bits are used in 16-bit images that do not say; by default their samples decide")
        ->check(CLI::Range(8, 16))
        ->option_text("N");
}

/// The options that say how a table of predictions is read.
void addMappings(CLI::App& app, MappingOptions& mappings);

void addEdits(CLI::App& app, QString& path);

/// --gamma, --candidates and --candidate.
void addClassOptions(CLI::App& app, ClassOptions& classes);
/// --crop, and for one image --crop-box.
void addCrop(CLI::App& app, CropWish& crop, bool withBox = false);

/// The command that describes all of `parent`'s commands to man or to a shell.
void addDescribe(CLI::App& parent, Invocation& chosen);
void addFigureCommands(CLI::App& parent, Invocation& chosen);
void addModelCommands(CLI::App& parent, Invocation& chosen);

} // namespace apn
