#include "core/comparing/methods.h"

#include <format>

namespace apn {

std::span<const Method> comparedMethods()
{
    static constexpr auto methods = std::to_array<Method>({
        {.key = "apn", .name = "APN, p(x)"},
        {.key = "p_correct", .name = "APN, chance", .score = Score::Chance},
        {.key = "softmax", .name = "Softmax, temp.", .score = Score::LinearSoftmax, .rival = Rival::Softmax},
        {.key = "duq", .name = "DUQ", .score = Score::Duq, .rival = Rival::Duq},
        {.key = "ldu",
         .name = "LDU, head",
         .score = Score::Ldu,
         .rival = Rival::Ldu,
         .value = &RivalAnswer::doubt},
        {.key = "ldu_softmax", .name = "LDU, softmax", .score = Score::LduSoftmax, .rival = Rival::Ldu},
        {.key = "ensemble_entropy",
         .name = "Ensemble, entropy",
         .score = Score::EnsembleEntropy,
         .rival = Rival::Ensemble,
         .value = &RivalAnswer::entropy},
        {.key = "ensemble_information",
         .name = "Ensemble, MI",
         .score = Score::EnsembleInformation,
         .rival = Rival::Ensemble,
         .value = &RivalAnswer::information},
        {.key = "mc_dropout",
         .name = "MC dropout",
         .score = Score::DropoutEntropy,
         .rival = Rival::Dropout,
         .value = &RivalAnswer::entropy},
        {.key = "one_vs_all", .name = "One-vs-all", .score = Score::OneVsAll, .rival = Rival::OneVsAll},
    });
    return methods;
}

std::vector<RivalSettings> rivalCandidates()
{
    // From trials on CUB, flowers and beans. See docs/comparing-method.md.
    return {
        {.rival = Rival::Softmax, .rate = 1e-3, .decay = 0.1},
        {.rival = Rival::Softmax, .rate = 3e-3, .decay = 3},
        {.rival = Rival::Softmax, .rate = 3e-3, .decay = 10},
        {.rival = Rival::Softmax, .rate = 3e-3, .decay = 50},
        // With more decay, DUQ has a better Brier score but no longer finds OOD images.
        {.rival = Rival::Duq, .hiddenLayers = 1, .rate = 3e-3, .decay = 0.1, .penalty = 0.3},
        {.rival = Rival::Duq, .hiddenLayers = 1, .rate = 3e-3, .decay = 0.1, .penalty = 0.1},
        {.rival = Rival::Duq, .hiddenLayers = 1, .rate = 3e-3, .decay = 0.3, .penalty = 0.03},
        {.rival = Rival::Duq, .hiddenLayers = 1, .rate = 1e-2, .decay = 0.1, .penalty = 0.01},
        // With fewer layers, LDU's uncertainty head learns next to nothing.
        {.rival = Rival::Ldu, .hiddenLayers = 2, .rate = 1e-3, .decay = 1, .penalty = 2},
        {.rival = Rival::Ldu, .hiddenLayers = 2, .rate = 3e-3, .decay = 0.1, .penalty = 1},
        {.rival = Rival::Ldu, .hiddenLayers = 3, .rate = 1e-3, .decay = 0.1, .penalty = 1},
        {.rival = Rival::Ldu, .hiddenLayers = 3, .rate = 3e-3, .decay = 0.3, .penalty = 0.5},
        {.rival = Rival::Ensemble, .hiddenLayers = 1, .rate = 3e-4, .decay = 1},
        {.rival = Rival::Ensemble, .hiddenLayers = 1, .rate = 1e-3, .decay = 0.1},
        {.rival = Rival::Ensemble, .hiddenLayers = 1, .rate = 3e-3, .decay = 3},
        {.rival = Rival::Ensemble, .hiddenLayers = 1, .rate = 1e-2, .decay = 1},
        {.rival = Rival::Dropout, .rate = 3e-3, .decay = 1, .dropout = 0.5},
        {.rival = Rival::Dropout, .hiddenLayers = 1, .rate = 1e-3, .decay = 0.1, .dropout = 0.2},
        {.rival = Rival::Dropout, .hiddenLayers = 1, .rate = 1e-3, .decay = 0.1, .dropout = 0.5},
        {.rival = Rival::Dropout, .hiddenLayers = 1, .rate = 3e-3, .decay = 3, .dropout = 0.3},
        {.rival = Rival::OneVsAll, .hiddenLayers = 2, .rate = 3e-3, .decay = 0.1},
        {.rival = Rival::OneVsAll, .hiddenLayers = 2, .rate = 1e-2, .decay = 1},
        {.rival = Rival::OneVsAll, .hiddenLayers = 3, .rate = 5e-3, .decay = 2},
        {.rival = Rival::OneVsAll, .hiddenLayers = 3, .rate = 1e-2, .decay = 0.3},
    };
}

std::string settingsInWords(const RivalSettings& settings)
{
    std::string text = std::format("hidden layers {}, rate {}, decay {}", settings.hiddenLayers,
                                   settings.rate, settings.decay);
    for (const auto& [name, value] : {std::pair("dropout", settings.dropout), {"λ", settings.penalty}}) {
        text += value > 0 ? std::format(", {} {}", name, value) : "";
    }
    return text;
}

} // namespace apn
