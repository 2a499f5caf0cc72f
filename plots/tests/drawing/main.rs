mod claims;
mod figures;
mod layout;
mod results;
mod statistics;
mod tables;
