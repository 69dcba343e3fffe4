#pragma once

#include "core/model_files/classifiers.h"

namespace apn::test {

/// Stands for integers on any processor and with any model. Its estimates' confidences are too high by
/// `error`, and their first logit by `logitError`.
class RoughClassifier final : public Classifier
{
public:
    RoughClassifier(const std::shared_ptr<const Model>& source, float error, double logitError = 0)
        : Classifier(source)
        , m_exact(openClassifier(source))
        , m_error(error)
        , m_logitError(logitError)
    {
    }

    std::string architecture() const override { return m_exact->architecture(); }
    Capabilities capabilities() const override { return m_exact->capabilities(); }

    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) override
    {
        std::vector<ClassifierOutput> outputs = m_exact->run(crops, detail);
        for (ClassifierOutput& output :
             std::span(outputs).first(detail == Detail::Estimates ? outputs.size() : 0)) {
            output.arithmetic = Arithmetic::Int8;
            output.logits.front() += m_logitError;
            for (float& cosine : output.similarities.values) {
                cosine += 2 * m_error;
            }
        }
        return outputs;
    }

private:
    std::unique_ptr<Classifier> m_exact;
    float m_error;
    double m_logitError;
};

} // namespace apn::test
