// Besides its files, a scan lists the parts of stacks that have been looked at. Each has an id of its own,
// which it keeps while another view is chosen.
#pragma once

#include "core/dataset/scan.h"

namespace pupil {

/// A part's hash from its file's, and just so the file's from the part's. An empty part changes nothing.
[[nodiscard]] ContentHash hashWithPart(ContentHash hash, const QString& part);
/// The hash that a scan would now give the file or the part of this name.
[[nodiscard]] ContentHash hashOfImage(const QString& name);

/// Finds a scan's parts.
class PartIndex {
public:
    explicit PartIndex(const Scan& scan);

    [[nodiscard]] bool isEmpty() const { return m_ids.isEmpty(); }
    /// The id of that part of the file as it is now, or -1.
    [[nodiscard]] int find(const ScannedImage& file, const QString& part) const;
    /// The suffixes of the images that a view makes of the file. None if its series has not been read.
    [[nodiscard]] QStringList partsFor(const ScannedImage& file, const StackView& view) const;

private:
    QList<ScannedImage> m_images;
    QHash<std::pair<QString, ContentHash>, int> m_ids;
};

/// Adds to a scan of files the parts that a view takes. Those that `known` has are not decoded again.
[[nodiscard]] Scan withParts(Scan files, const StackView& view, Job& job, const Scan& known = {});

/// scanFolder() and then withParts(). `partial` is told only of a first scan, when no image is `known`.
[[nodiscard]] Scan scanWithParts(const QString& folder, const StackView& view, Job& job,
                                 const Scan& known = {},
                                 const std::function<void(const Scan&)>& partial = {});

} // namespace pupil
