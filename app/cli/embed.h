#pragma once

#include "app/cli/command.h"
#include "core/embeddings/embedding.h"

namespace pupil::cli {

/// Adds the data's and the backbone's flags, for a command that reports on the embedded images.
[[nodiscard]] Action withEmbeddings(
    CLI::App& app,
    const std::function<Summary(const Dataset&, const Features&, const EmbeddingConfig&, Job&)>& report);

[[nodiscard]] QStringList pathsOf(const Dataset& dataset, const QList<int>& ids);

} // namespace pupil::cli
