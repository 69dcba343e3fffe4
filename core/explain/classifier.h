#pragma once

#include "core/explain/explanation.h"

#include <functional>
#include <memory>

namespace apn {

/// What a classifier has beside its prototypes. Views ask this, and never which kind it is.
struct Capabilities
{
    bool attributes = false;  ///< its classes are described by attributes, so a new one can be too
    bool classMaps = false;   ///< its logits are sums over its prototypes, each with a map
    bool activations = false; ///< its logits are its own, and it has class activation maps
};

/// Classifier::run(), or something that hands the crops to it. The window's waits its turn on the
/// classifier's thread.
using BatchRunner =
    std::function<std::vector<ClassifierOutput>(std::span<const RgbImage> crops, Detail detail)>;

/// A model that is ready to run. Make it and use it on one thread. Its functions throw Error.
class Classifier
{
public:
    explicit Classifier(std::shared_ptr<const Model> model)
        : m_model(std::move(model))
    {
    }
    virtual ~Classifier() = default;
    Classifier(const Classifier&) = delete;
    Classifier& operator=(const Classifier&) = delete;
    Classifier(Classifier&&) = delete;
    Classifier& operator=(Classifier&&) = delete;

    /// Such as "ResNet-50".
    virtual std::string architecture() const = 0;
    virtual Capabilities capabilities() const = 0;
    /// An output for each crop from cropImage().
    virtual std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) = 0;

    const Model& model() const { return *m_model; }
    /// run(), for as long as this lives.
    BatchRunner runner() { return std::bind_front(&Classifier::run, this); }

    /// explainPhoto(), with the model's own crop and class.
    Explanation explain(const RgbImage& photo);

private:
    std::shared_ptr<const Model> m_model;
};

} // namespace apn
