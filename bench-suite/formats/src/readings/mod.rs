//! Files of sensor readings.
