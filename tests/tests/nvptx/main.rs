//! Tests of the NVPTX target.
