#pragma once

#include "core/model/model.h"

#include <span>

// A class that is known by its attributes alone needs no training: it is one more column of A.

namespace apn {

/// A class in the terms that a user sets: for each attribute, from 0 (as little as any of the model's classes
/// has) to 1 (as much as any has). That works whichever way the model's A was scaled.
using ClassDescription = std::vector<float>;

class ClassDescriber
{
public:
    explicit ClassDescriber(ClassTable classes);

    ClassDescription ofClass(std::size_t index) const;
    /// The mean of the model's classes.
    ClassDescription typical() const;
    /// From the attribute scores g of at least one image. It starts between the classes that they are taken
    /// for, and moves towards what sets them apart only until as many as possible are recognised, so that it
    /// takes few images from those classes.
    ClassDescription ofExamples(std::span<const std::vector<float>> attributeScores) const;

    /// The table with the class last, as an unseen one. Its column is as long as the others are on average.
    ClassTable withClass(const std::string& name, const ClassDescription& description) const;

    /// Throws Error if the name is empty, or is another class's in any spelling.
    void requireNewName(const std::string& name) const;

private:
    ClassDescription describe(std::span<const double> column) const;
    std::vector<double> mixture(std::span<const double> weights) const;

    ClassTable m_classes;
    std::vector<float> m_lowest;
    std::vector<float> m_highest;
    double m_length = 0;
};

} // namespace apn
