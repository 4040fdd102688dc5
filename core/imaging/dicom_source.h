// What the module pupil-dicom offers. It is a module because DCMTK would slow every start.
#pragma once

#include <QByteArray>
#include <QList>
#include <QString>

namespace pupil {

/// The attributes that Pupil reads, as group and element.
enum class DicomTag : quint32 {
    CharacterSet = 0x0008'0005,
    Modality = 0x0008'0060,
    SeriesDescription = 0x0008'103E,
    PatientId = 0x0010'0020,
    FrameTime = 0x0018'1063,
    FrameTimeVector = 0x0018'1065,
    ImagerPixelSpacing = 0x0018'1164,
    TemporalPosition = 0x0020'9128,
    Samples = 0x0028'0002,
    Photometric = 0x0028'0004,
    Planar = 0x0028'0006,
    Frames = 0x0028'0008,
    Rows = 0x0028'0010,
    Columns = 0x0028'0011,
    PixelSpacing = 0x0028'0030,
    BitsAllocated = 0x0028'0100,
    BitsStored = 0x0028'0101,
    HighBit = 0x0028'0102,
    Signed = 0x0028'0103,
    WindowCentre = 0x0028'1050,
    WindowWidth = 0x0028'1051,
    Intercept = 0x0028'1052,
    Slope = 0x0028'1053,
    SlideColumns = 0x0048'0006,
};

enum class DicomLut { Red, Green, Blue, Modality, Voi };

class DicomSource {
public:
    struct Table {
        quint16 first = 0; ///< The value of the first entry, which is signed if the values are.
        int bits = 16;
        QList<quint16> entries; ///< Empty if there is no such table.
    };
    struct Frame {
        QByteArray bytes; ///< Samples in this machine's byte order, or JPEG 2000. Empty after a problem.
        bool isJpeg2000 = false;
        QByteArray photometric;
    };

    DicomSource() = default;
    DicomSource(const DicomSource&) = delete;
    DicomSource& operator=(const DicomSource&) = delete;
    virtual ~DicomSource() = default;

    /// The frame's own value, or else that of all frames. Several are parted by backslashes.
    [[nodiscard]] virtual QByteArray text(DicomTag tag, int frame) = 0;
    [[nodiscard]] virtual Table table(DicomLut lut) = 0;
    [[nodiscard]] virtual Frame frame(int number) = 0;

    QString problem;       ///< Why the file, or the last frame, could not be read.
    QString unknownSyntax; ///< The name of its transfer syntax, if that cannot be read.
    bool hasPixels = false;
    bool hasFloats = false;
};

using OpenDicomSource = DicomSource* (*)(const char* file);

} // namespace pupil
